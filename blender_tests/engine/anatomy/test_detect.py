"""The body map of rigs built to be awkward. Each is tried with its names and without."""

import math

import bpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Matrix, Vector

from blender_tests.support import rigs
from blender_tests.support.rigs import BIPED, PLAIN, chain
from surefoot.engine.anatomy.body import Body, Limb, Side
from surefoot.scene.rig.anatomy import find_body

TRUNK, LEGS, ARMS = PLAIN


def check(rig, expected):
    assert find_body(rig) == expected
    names = rigs.scramble(rig, seed=7)
    assert rigs.renamed(find_body(rig), {new: old for old, new in names.items()}) == expected


def without(*names):
    """The biped less some bones, whose children move up."""
    parents = {name: parent for name, parent, _, _ in BIPED}

    def kept(parent):
        return kept(parents[parent]) if parent in names else parent

    return [(name, kept(parent), head, tail) for name, parent, head, tail in BIPED if name not in names]


def between(head, tail, share):
    return tuple(a + (b - a) * share for a, b in zip(head, tail, strict=True))


def strand(name, parent, head, tail, count):
    return chain(name, parent, [between(head, tail, n / count) for n in range(count + 1)])


LONG_BONES = [row for row in BIPED if row[0] in ("thigh.L", "shin.L", "upper_arm.L", "forearm.L")]
TAIL = strand("tail{}", "hips", (0, 0.1, 0.9), (0, 0.5, 0.05), 6)
WINGS = chain(
    "wing{}.L", "chest", [(0.08, 0.12, 1.4), (0.5, 0.3, 1.7), (1.1, 0.4, 1.9), (1.7, 0.4, 1.5), (2, 0.4, 1)]
)
CAPE = strand("cape{}.L", "chest", (0.15, 0.12, 1.45), (0.3, 0.3, 0.05), 5)
HAIR = strand("hair{}.L", "head", (0.1, 0.05, 1.7), (0.3, 0.2, 0.3), 7)
SKIRT = [
    row
    for n, (x, y) in enumerate([(0.4, -0.9), (1.0, 0.0), (0.4, 0.9)])
    for row in strand(f"skirt{n}_{{}}.L", "hips", (0.16 * x, 0.16 * y, 0.97), (0.4 * x, 0.4 * y, 0.02), 4)
]
FINGERS = [
    row
    for n in range(4)
    for row in strand(f"finger{n}_{{}}.L", "hand.L", (0.81, 0.02 * n, 1.43), (0.9, 0.02 * n, 1.43), 3)
]
EXTRAS = {
    "tail": TAIL,
    "wings": WINGS,
    "cape": CAPE,
    "hair": HAIR,
    "skirt": SKIRT,
    "everything": TAIL + WINGS + CAPE + HAIR + SKIRT + FINGERS,
    "twist leaves": [
        ("twist_" + name, name, between(head, tail, 0.5), tail) for name, _, head, tail in LONG_BONES
    ],
    "markers": [
        ("end_" + name, name, tail, between(head, tail, 1.5))
        for name, _, head, tail in BIPED
        if name in ("head", "hand.L", "toe.L")
    ],
    "sword in one hand": strand("sword{}", "hand.L", (0.8, 0, 1.4), (0.8, -1.0, 1.4), 2) + FINGERS,
    "correctives": [
        row
        for name, _, head, tail in LONG_BONES
        for n, share in enumerate((0.0, 0.33, 0.66))
        for row in strand(
            f"fix{n}_{{}}_{name}",
            name,
            between(head, tail, share),
            Vector(between(head, tail, share)) + Vector((0, 0.1, 0)),
            2,
        )
    ],
    "helpers": chain("ik_hand{}", None, [(0, 0, 0), (-0.72, 0, 1.43), (0.72, 0, 1.43), (0.8, 0, 1.43)]),
    "jaw": [("jaw", "head", (0, -0.04, 1.55), (0, -0.1, 1.52))],
}


@pytest.mark.parametrize("scheme", rigs.SCHEMES)
def test_naming_scheme(scene, scheme):
    rig = rigs.biped(scheme, facing=2.0, scale=100.0, rolls=1)
    assert find_body(rig) == rigs.renamed(rigs.body(*PLAIN), rigs.scheme_names(scheme))


@given(facing=st.floats(-math.pi, math.pi), power=st.floats(-2.0, 3.0), tilt=st.floats(-1.6, 1.6))
def test_any_facing_scale_and_tilt(facing, power, tilt):
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = rigs.biped("quoted", facing, 10.0**power)
    rig.rotation_euler.x = tilt
    assert find_body(rig) == rigs.renamed(rigs.body(*PLAIN), rigs.scheme_names("quoted"))


@pytest.mark.parametrize("extra", EXTRAS)
def test_extra_bones_are_not_limbs(scene, extra):
    check(rigs.biped(facing=math.pi, bones=BIPED + EXTRAS[extra]), rigs.body(*PLAIN))


def test_limbs_split_into_halves(scene):
    long = {row[0] for row in LONG_BONES}
    bones = [
        (name, "half_" + parent if parent in long else parent, head, tail)
        for name, parent, head, tail in BIPED
    ]
    bones += [("half_" + name, name, between(head, tail, 0.5), tail) for name, _, head, tail in LONG_BONES]
    check(rigs.biped(bones=bones), rigs.body(*PLAIN))


def test_no_toes_neck_or_collar_bones(scene):
    rig = rigs.biped(facing=math.pi, bones=without("toe.L", "neck", "shoulder.L"))
    check(rig, rigs.body(TRUNK, "thigh.{L} shin.{L} foot.{L}", ARMS))


def test_no_feet_or_hands(scene):
    rig = rigs.biped(bones=without("toe.L", "foot.L", "hand.L"))
    body = find_body(rig)
    assert rigs.bones_only(body) == rigs.body(TRUNK, "thigh.{L} shin.{L}", "upper_arm.{L} forearm.{L}")
    for limb in (*body.legs, *body.arms):
        assert limb.far_end == pytest.approx(rig.data.bones[limb.lower].tail_local[:], abs=1e-5)


def test_no_arms(scene):
    rig = rigs.biped(bones=without("shoulder.L", "upper_arm.L", "forearm.L", "hand.L"))
    check(rig, rigs.body("hips hips spine - head", LEGS))


def test_no_legs(scene):
    bones = without("thigh.L", "shin.L", "foot.L", "toe.L", "upper_arm.L", "forearm.L", "hand.L")
    points = [(0.18, 0, 1.43), (0.25, 0.02, 1.16), (0.28, 0, 0.9), (0.28, 0, 0.8)]
    check(
        rigs.biped(bones=bones + chain("arm{}.L", "shoulder.L", points)),
        rigs.body(TRUNK, "", "arm1.{L} arm2.{L} arm3.{L}"),
    )


def test_one_leg(scene):
    rig = rigs.armature(
        "Hopper",
        [row for row in rigs.mirrored(BIPED) if row[0] not in ("thigh.R", "shin.R", "foot.R", "toe.R")],
    )
    check(rig, rigs.body(TRUNK, LEGS.format(L="L"), ARMS))


def test_a_pogo_stick(scene):
    bones = [
        ("body", None, (0, 0, 1), (0, 0, 1.4)),
        *chain("leg{}", "body", [(0, 0, 1), (0, -0.1, 0.5), (0, 0, 0.1), (0, -0.2, 0)]),
    ]
    assert find_body(rigs.armature("Pogo", bones)) == Body(
        "body", "body", legs=(Limb(Side.CENTRE, "leg1", "leg2", "leg3"),)
    )


def test_upper_and_lower_body_side_by_side_with_doubled_legs(scene):
    bones = [
        ("master", None, (0, 0, 0), (0, 0, 0.1)),
        ("centre", "master", (0, 0, 0.6), (0, 0, 0.1)),
        ("hips", "centre", (0, 0, 1.05), (0, 0, 0.9)),
        ("spine", "centre", *BIPED[1][2:]),
        *BIPED[2:],
        *[
            ("D_" + name, parent if parent == "hips" else "D_" + parent, *ends)
            for name, parent, *ends in BIPED[9:]
        ],
        *chain(
            "footIK{}.L", "master", [(0.1, 0, 0), (0.1, 0.01, 0.09), (0.1, -0.12, 0.02), (0.1, -0.12, -0.05)]
        ),
    ]
    body = find_body(rigs.biped(bones=bones))
    assert rigs.renamed(body, {"D_" + row[0]: row[0] for row in rigs.mirrored(BIPED)}) == rigs.body(
        "master centre spine chest head", LEGS, ARMS
    )


def test_hips_and_spine_with_no_common_parent(scene):
    rig = rigs.biped(bones=[BIPED[0], ("spine", None, *BIPED[1][2:]), *BIPED[2:]])
    check(rig, rigs.body(*PLAIN))


def test_a_rest_pose_that_lies_on_its_back(scene):
    rig = rigs.biped(bones=BIPED + TAIL)
    rig.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
    check(rig, rigs.body(*PLAIN))


def test_toes_and_knees_outvote_mirrored_names(scene):
    rig = rigs.biped()
    rig.data.transform(Matrix.Scale(-1, 4, (1, 0, 0)))
    body = find_body(rig)
    assert [(limb.side, limb.upper) for limb in (body.legs[0], body.arms[0])] == [
        (Side.LEFT, "thigh.R"),
        (Side.LEFT, "upper_arm.R"),
    ]


@pytest.mark.parametrize("drop", [0.8, 1.5])
@pytest.mark.parametrize("stretch", [0.6, 1.0, 2.0])
def test_arms_that_hang_are_arms_however_long(scene, drop, stretch):
    shoulder = Vector((0.18, 0, 1.43))

    def hung(point):
        return shoulder + Matrix.Rotation(drop, 3, "Y") @ (Vector(point) - shoulder) * stretch

    arm = [(name, parent, hung(head), hung(tail)) for name, parent, head, tail in BIPED[6:9]]
    check(rigs.biped(facing=2.0, bones=BIPED[:6] + arm + BIPED[9:]), rigs.body(*PLAIN))


def test_a_dinosaur_has_two_legs_and_two_short_arms(scene):
    back = [(0, 0, 1), (0, -0.3, 1.05), (0, -0.6, 1.05), (0, -0.9, 1.1), (0, -1.1, 1.3), (0, -1.6, 1.3)]
    arm = [(0.15, -0.8, 0.95), (0.2, -0.75, 0.78), (0.2, -0.9, 0.72), (0.2, -1, 0.7)]
    leg = [(0.2, 0, 0.95), (0.2, -0.2, 0.58), (0.2, 0.1, 0.3), (0.2, 0, 0.03), (0.2, -0.2, 0)]
    bones = chain("b{}", None, back) + chain("a{}.L", "b3", arm) + chain("c{}.L", "b1", leg)
    rig = rigs.biped(facing=math.pi, bones=bones + strand("t{}", "b1", (0, 0.2, 1), (0, 2, 0.6), 8))
    check(rig, rigs.body("b1 b1 b2 b3 b5", "c1.{L} c2.{L} c3.{L} c4.{L}", "a1.{L} a2.{L} a3.{L}"))


def test_a_centaur_has_four_legs_and_two_arms(scene):
    rump = [("rump", None, (0, 0.9, 0.95), (0, 0.45, 0.95)), ("back", "rump", (0, 0.45, 0.95), (0, 0, 0.95))]
    hind = chain(
        "hind{}.L",
        "rump",
        [(0.12, 0.9, 0.9), (0.12, 0.8, 0.55), (0.12, 1, 0.28), (0.12, 0.95, 0.03), (0.12, 0.85, 0)],
    )
    rig = rigs.biped(bones=[*rump, *hind, ("hips", "back", *BIPED[0][2:]), *BIPED[1:]])
    check(
        rig, rigs.body("rump rump back chest head", "hind1.{L} hind2.{L} hind3.{L} hind4.{L}," + LEGS, ARMS)
    )


@pytest.mark.parametrize("pairs", [2, 3, 4])
def test_many_legs_go_from_the_back(scene, pairs):
    legs = ",".join(f"leg{n}_1.{{L}} leg{n}_2.{{L}} leg{n}_3.{{L}}" for n in range(1, pairs + 1))
    check(rigs.spider(pairs), rigs.body("body body head body head", legs))


def test_a_snake_has_a_trunk_and_no_limbs(scene):
    check(rigs.snake(), rigs.body("segment1 segment1 segment2 - segment10"))


def test_one_bone_is_root_and_hips(scene):
    check(rigs.armature("Ball", [("ball", None, (0, 0, 0), (0, 0, 1))]), rigs.body("ball ball"))


POINTS = st.tuples(*[st.sampled_from([-1.0, 0.0, 0.5, 1.0])] * 3)
WORDS = st.sampled_from(
    ["leg.L", "leg.R", "arm.L", "arm.R", "head", "hips", "foot", "ik", "bone", "DEF-a", "ORG-a"]
)
KINDS = st.sampled_from([None, None, None, "IK", "COPY_TRANSFORMS", "CHILD_OF", "DAMPED_TRACK"])


@given(st.lists(st.tuples(WORDS, st.integers(0, 40), POINTS, KINDS), min_size=1, max_size=14), st.booleans())
def test_any_tree_of_bones_gets_hips_and_a_root(rows, symmetric):
    bpy.ops.wm.read_homefile(use_empty=True)
    names = [f"{n} {row[0]}" for n, row in enumerate(rows)]
    bones = [
        (names[n], [*names[:n][-3:], None][pick % (min(n, 3) + 1)], head, (*head[:2], head[2] - 0.5))
        for n, (_, pick, head, _) in enumerate(rows)
    ]
    if symmetric:
        bones += [
            ("m" + name, parent if parent in (None, names[0]) else "m" + parent, (-head[0], *head[1:]), tail)
            for name, parent, head, tail in bones[1:]
        ]
    rig = rigs.armature("Tangle", bones)
    for name, (_, pick, _, kind) in zip(names, rows, strict=True):
        if kind:
            constraint = rig.pose.bones[name].constraints.new(kind)
            constraint.target, constraint.subtarget, constraint.influence = rig, names[pick % len(names)], 0.0
    body = find_body(rig)
    assert body.hips in rig.pose.bones
    assert body.root in rig.pose.bones
    assert all(limb.upper and limb.lower for limb in body.legs + body.arms)
