"""Which bones are legs, arms and spine; how the body stands; when its feet touch."""
