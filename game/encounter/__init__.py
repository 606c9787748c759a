"""A fight on a grid."""
