"""Turns a plan's source into blocks of HTML that know where in the source they came from."""
