"""Measures the installed plancanvas beside lavish-axi. docs/measurements.md has the method and the figures."""
