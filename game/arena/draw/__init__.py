"""Everything that puts pixels on the window. Drawing a control is also what binds its key and its click."""
