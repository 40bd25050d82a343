"""The menus of behaviours."""

from ...schema import Choice


class NodeType(Choice):
    ROOT = 0, "Start", "Where the tree begins"
    SEQUENCE = 1, "Sequence", "Runs its children in turn, until one fails"
    SELECTOR = 2, "Selector", "Tries its children in turn, until one does not fail"
    PARALLEL = 3, "Parallel", "Runs all its children at once, and fails when one does"
    RANDOM = 4, "Random Choice", "Runs one of its children, chosen by chance"
    SUBTREE = 5, "Subtree", "Runs another tree of this behaviour, with values for its variables"

    CONDITION = 10, "Condition", "Runs its child while a value holds. With no child, it only checks the value"
    LOOP = 11, "Loop", "Runs its child again and again, until it fails"
    TIME_LIMIT = 12, "Time Limit", "Stops its child, and fails, when the time is up"
    COOLDOWN = 13, "Cooldown", "Fails for a while after its child has ended"
    INVERT = 14, "Invert", "Succeeds when its child fails, and fails when it succeeds"

    GO_TO = 20, "Go To", "Finds the way to a place"
    FOLLOW = 21, "Follow", "Keeps a distance from a character or an object"
    FACE = 22, "Face", "Turns on the spot toward a place"
    STOP = 23, "Stop", "Comes to a stand"
    WANDER = 24, "Wander", "Walks to some spot near a place"
    PATROL = 25, "Patrol", "Walks once along a curve. Next time it walks an open curve the other way"
    USE = 26, "Use", "Goes to an object, faces as it does, and plays a skill. Fails while another uses it"
    SKILL = 27, "Skill", "Plays a skill to its end. Fails if the skill is refused"
    LOOK = 28, "Look", "Turns the head to a place from now on. With none, it looks ahead again"
    GLANCE = 29, "Glance", "Turns the head to one side or the other, by chance"
    WAIT = 30, "Wait", "Does nothing for a while"
    SET = 31, "Set Variable", "Gives a variable a value"
    INPUT = 32, "Set Input", "Sets one of the controller's inputs"
    EVENT = 33, "Fire Event", "Fires an event, which state machines see and others can hear"
    FORGET = 34, "Forget", "Forgets where the target was"

    HTN = 40, "Task Plan (HTN)", "Breaks its tasks down into actions, and carries those out"
    TASK = 41, "Compound Task", "Is done by the first of its methods that leads to a whole plan"
    METHOD = 42, "Method", "One way to do a task: if its conditions hold, its children in turn"
    TASK_CALL = 43, "Task Again", "Stands for the compound task of that label, so that tasks can recur"
    GOAP = 44, "Goal Plan (GOAP)", "Finds the cheapest actions that reach its most urgent goal"
    GOAL = 45, "Goal", "Conditions that a goal plan tries to bring about"
    ACTION = 46, "Plan Action", "A step of a plan: what it needs, what it changes, and the tree that does it"

    VARIABLE = 60, "Variable", "The value of a variable"
    SENSE = 61, "Sense", "What the character knows of itself and its target"
    COMPARE = 62, "Compare", "Compares two numbers"
    MATH = 63, "Math", "Works a number out from two others"
    LOGIC = 64, "Logic", "Combines values that are true or false"
    CHANCE = 65, "Random Number", "A new number between two others, each time that it is read"
    DISTANCE = 66, "Distance", "How far apart two places are"
    FIRED = 67, "Event Fired", "Whether the character has just fired an event"


class ValueType(Choice):
    BOOLEAN = 0, "Boolean", "True or false"
    NUMBER = 1, "Number", "Any number"
    PLACE = 2, "Place", "An object, a character or a point"


class Sense(Choice):
    NONE = 0, "None", "Nothing is sensed"
    SEES = 1, "Sees Target", "The target is in view"
    HEARS = 2, "Hears Target", "The target has just made a noise within earshot"
    REMEMBERS = 3, "Remembers Target", "The target was seen or heard, and is not forgotten yet"
    TARGET_ALIVE = 4, "Target Is Alive", "There is a target, and it is not dead"
    HURT = 5, "Is Hurt", "The character has just been hit"
    GROUNDED = 6, "Is on the Ground", "The character is not in the air"
    TARGET_DISTANCE = 10, "Distance to Target", "How far away the target really is"
    SINCE_NOTICED = 11, "Time Since Noticed", "Seconds since the target was last seen or heard"
    HEALTH = 12, "Health", "What the character has left"
    SPEED = 13, "Speed", "How fast the character is going"
    THREAT = 14, "Threat", "How dangerous this spot is, from 0 to 1"
    TIME = 15, "Time", "Seconds since the start"
    TARGET = 20, "Target", "The behaviour's target, or the nearest noticed character of another team"
    LAST_KNOWN = 21, "Last Known Place", "Where the target was last seen or heard"
    SELF = 22, "Own Place", "Where the character is"
    POST = 23, "Post", "Where the character started"
    POST_VIEW = 24, "View from Post", "A place that the character faced when it started"
    COVER = 25, "Cover", "A safe place nearby, out of the target's sight if there is one"

    @property
    def value_type(self) -> ValueType:
        """The numbers of each type's senses share their tens."""
        return list(ValueType)[self.number // 10]


class Comparison(Choice):
    EQUAL = 0, "=", "Is equal to"
    UNEQUAL = 1, "≠", "Is not equal to"
    LESS = 2, "<", "Is less than"
    AT_MOST = 3, "≤", "Is at most"
    GREATER = 4, ">", "Is greater than"
    AT_LEAST = 5, "≥", "Is at least"


class Arithmetic(Choice):
    ADD = 0, "Add", "A plus B"
    SUBTRACT = 1, "Subtract", "A minus B"
    MULTIPLY = 2, "Multiply", "A times B"
    DIVIDE = 3, "Divide", "A divided by B, or 0 where B is 0"
    MINIMUM = 4, "Minimum", "The smaller of A and B"
    MAXIMUM = 5, "Maximum", "The larger of A and B"


class Gate(Choice):
    AND = 0, "And", "Both A and B are true"
    OR = 1, "Or", "A or B is true"
    NOT = 2, "Not", "A is false"
