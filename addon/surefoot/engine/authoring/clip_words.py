"""The words in clips' names, by meaning."""

from ..anatomy.words import Vocabulary

VOCABULARY = Vocabulary(
    {
        "idle": "idle idling 待机 待機 站立 空闲 闲置 アイドル 立ち",
        "breathe": "breathing breathe breath survey wait waiting lookaround lookingaround 呼吸",
        "standing": "stand standing",
        "walk": "walk walking walks 走 走路 行走 步行 歩き 歩く 歩行",
        "run": "run running runs gallop 跑 跑步 奔跑 走り 走る 走行",
        "jog": "jog jogging trot 慢跑 ジョギング",
        "sprint": "sprint sprinting 冲刺 衝刺 疾跑 ダッシュ",
        "move": "move moving movement locomotion go 移动 移動",
        "fast": "fast",
        "strafe": "strafe strafing sidestep 横移",
        "forward": "forward forwards fwd front ahead 前 向前 前进",
        "back": "back backward backwards bwd reverse 后 後 向后 后退 後退 後ろ",
        "left": "left l 左 向左",
        "right": "right r 右 向右",
        "up": "up",
        "down": "down",
        "jump": "jump jumping jumps leap hop 跳 跳跃 跳躍 ジャンプ",
        "takeoff": "takeoff liftoff 起跳 踏み切り",
        "start": "start begin enter launch 开始 開始",
        "end": "end stop exit finish toidle 结束 結束 終了",
        "loop": "loop looping cycle 循环 ループ",
        "air": "air inair midair airborne 空中 滞空",
        "land": "land landing 落地 着地 着陆",
        "whole": "full whole complete",
        "fall": "fall falling 下落 坠落 落下",
        "attack": "attack attacking atk 攻击 攻擊 攻撃 普攻 アタック",
        "slash": "slash slice chop stab strike swing thrust bite 斩 砍 刺 斬り",
        "punch": "punch punching jab uppercut 拳 出拳 パンチ",
        "kick": "kick kicking 踢 キック 蹴り",
        "shoot": "shoot fire shot 射击 射撃",
        "spell": "spell spellcast cast magic skill 施法 技能 魔法 スキル",
        "dodge": "dodge dodging evade dash 闪避 回避",
        "block": "block parry 格挡 防御 ガード",
        "wave": "wave waving 挥手 手を振る",
        "throw": "throw 投掷 投げ",
        "cheer": "cheer taunt victory 欢呼",
        "hit": "hit hurt damage damaged react reaction flinch impact gethit 受击 受伤 被击 被弾 ダメージ",
        "death": "death die dying dies dead 死亡 死",
        "equip": "equip draw unsheath unsheathe 拔剑 拔刀 装备 抜刀 装備",
        "roll": "roll rolling 翻滚 ローリング 前転",
        "weapon": (
            "sword swords pistol rifle gun bow axe spear shield weapon melee ranged torch combat fight "
            "unarmed 剑 剣"
        ),
        "travel": "rm rootmotion",
        "lower": "base lower lowerbody legs bottom 下半身",
        "upper": "top upper upperbody torso 上半身",
        "filler": (
            "action anim animation baseanimation baselayer armature inplace normal short mm mf fbx to from"
        ),
        # Another way of moving, or no movement at all: such a clip has no role.
        "other": (
            "pose tpose apose bindpose restpose reset static additive "
            "crouch crouched crouching sneak sneaking crawl crawling prone kneel "
            "kneeling sit sitting seated lie lying laying sleep sleeping swim swimming tread treading fly "
            "flying hover climb climbing ladder hang hanging ledge wall stairs drive driving ride riding "
            "push pushing pull carry carrying turn turning pivot aim aiming reload talk talking dance "
            "dancing slide sliding getup standup flip backflip flat over jacks rope eat eating blocking "
            "shooting spellcasting spinning "
            "蹲 坐 躺 爬 游泳 飞 飛行 睡 转身 跳舞 舞 "
            "しゃがみ 座り 泳ぎ 泳ぐ 寝 ダンス"
        ),
    }
)
