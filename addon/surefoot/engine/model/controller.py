"""A controller: everything that says how one character behaves."""

from dataclasses import dataclass

from ..anatomy.body import Body
from ..anatomy.stance import Stance
from ..motor.settings import MotorSettings
from ..schema import Choice, Link, setting, stored_as
from .behaviour.graph import Behaviour
from .camera import CameraSettings
from .clip_notes import ClipNote
from .crowds import Company
from .layers import Layer
from .machines import Machine
from .motions import Motion
from .navigation import NavigationSettings
from .physics import Physics
from .skills import Skill

FORMAT = 4
"""The version of stored controllers and takes, in .blend and JSON files."""

MOVE, TURN, RUN = "move", "turn", "run"
BUILT_IN_INPUTS = (MOVE, TURN, RUN)
"""The inputs that the motor reads."""


class InputKind(Choice):
    BUTTON = 0, "Button", "On or off"
    NUMBER = 1, "Number", "Any value"


@stored_as("Input")
@dataclass(frozen=True)
class Input:
    KNOWN_BY = "name"

    name: str = setting("input", "Name", "What takes, skills and conditions call it")
    kind: InputKind = setting(InputKind.BUTTON, "Kind", "What values it takes")
    key: str = setting("", "Key", "The key that presses it in live play, as Blender names it")


class Travel(Choice):
    OBJECT = 0, "Object", "Key the travel on the armature object"
    ROOT_BONE = 1, "Root Bone", "Leave the object where it is, and key the travel on the top bone"


@stored_as("Output")
@dataclass(frozen=True)
class OutputSettings:
    travel: Travel = setting(Travel.OBJECT, "Travel On", "What carries the character through the scene")
    plant_feet: bool = setting(True, "Plant Feet", "Lock planted feet, and fit them to the ground")
    reduce_keys: bool = setting(False, "Reduce Keys", "Write few, smooth keys in place of one on every frame")
    tolerance: float = setting(
        1.0, "Tolerance (mm)", "How far a point 3 cm from any joint may stray, in millimetres", low=0.02
    )
    quantise: bool = setting(
        False, "Quantise to 16 Bits", "Round each curve's keys to 65,536 levels, within the same tolerance"
    )


@stored_as("Controller")
@dataclass(frozen=True)
class Controller:
    body: Body = setting(Body(), "Body", "Which bones are which")
    stance: Stance = setting(Stance(), "Stance", "Where the soles are, and the front")
    motor: MotorSettings = setting(MotorSettings(), "Motor", "The capsule and how it moves")
    output: OutputSettings = setting(OutputSettings(), "Bake", "What a bake writes")
    camera: CameraSettings = setting(CameraSettings(), "Camera", "How the camera follows the character")
    company: Company = setting(Company(), "Among Others", "How it deals with other characters")
    navigation: NavigationSettings = setting(NavigationSettings(), "Routes", "How it finds its own way")
    clip_rate: float = setting(
        24.0, "Clip Frame Rate", "The frames per second at which the clips were made or imported", low=1.0
    )
    idle: str = setting(
        "idle", "Idle Skill", "The first frame of its clip is the reference pose", link=Link.SKILL
    )
    jump: str = setting("jump", "Jump Skill", "The skill that Simulate Jump uses", link=Link.SKILL)
    inputs: tuple[Input, ...] = setting((), "Inputs", "What a take can set, besides move, turn and run")
    layers: tuple[Layer, ...] = setting(
        (), "Layers", "From the bottom up; the first also shows wherever no other does"
    )
    clips: tuple[ClipNote, ...] = setting((), "Clip Notes", "Upper-body partners and corrected foot contacts")
    motions: tuple[Motion, ...] = setting((), "Motions", "Blend spaces, and blend trees that nest them")
    skills: tuple[Skill, ...] = setting((), "Skills", "What the character can do")
    machines: tuple[Machine, ...] = setting((), "State Machines", "They run side by side")
    behaviour: Behaviour = setting(Behaviour(), "Behaviour", "How the character decides for itself")
    physics: Physics = setting(Physics(), "Physics", "Its ragdolls and springs")

    @property
    def input_kinds(self) -> dict[str, InputKind]:
        built_in = {MOVE: InputKind.NUMBER, TURN: InputKind.NUMBER, RUN: InputKind.BUTTON}
        return {**{entry.name: entry.kind for entry in self.inputs}, **built_in}
