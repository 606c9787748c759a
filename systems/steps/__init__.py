"""The named steps of a hit. `order` lists them."""
