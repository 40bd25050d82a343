"""Works out the body map from the names, structure and constraints of a rig."""
