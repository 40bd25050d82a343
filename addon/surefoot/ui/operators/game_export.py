"""Export for Game."""

from typing import TYPE_CHECKING, Any

from bpy import props

from ...scene.export import IN_PLACE, ROOT_BONE, export_game
from .base import FileOperator


class SUREFOOT_OT_export_game(FileOperator):
    """Write the character with its clips and takes as glTF or FBX, and its controller beside it"""

    bl_idname = "surefoot.export_game"
    bl_label = "Export for Game"
    bl_options = {"REGISTER"}
    suggested_name = "character.glb"

    if TYPE_CHECKING:
        root_motion: str
        tolerance: float
        quantise: bool
    else:
        filter_glob: props.StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
        root_motion: props.EnumProperty(
            name="Root Motion",
            description="Where the travel of clips and takes goes",
            items=(
                (
                    ROOT_BONE,
                    "Root Bone",
                    "A root bone carries the travel; one is added if the rig has none",
                    0,
                ),
                (IN_PLACE, "In Place", "The character stays at the origin, and the game moves it", 1),
            ),
        )
        tolerance: props.FloatProperty(
            name="Tolerance (mm)",
            description="How far a joint may stray when keys are reduced; 0 keeps every key",
            min=0.0,
            soft_max=10.0,
        )
        quantise: props.BoolProperty(
            name="Quantise", description="Round the keys to 16 bits, within the same tolerance"
        )

    def act(self, context: Any) -> None:
        place = self.rig(context), context.scene, context.view_layer
        exported = export_game(*place, self.path, self.root_motion, self.tolerance, self.quantise)
        self.warn(exported.messages)
        self.report({"INFO"}, f'Exported {len(exported.clips)} animations to "{self.path.name}"')


CLASSES = (SUREFOOT_OT_export_game,)
