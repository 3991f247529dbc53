"""Small tools that know nothing of hot words."""
