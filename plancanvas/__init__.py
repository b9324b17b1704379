"""Review a coding agent's plan in the browser. The Python modules are not a public interface."""

__version__ = "0.3.0"
# The folder in which this package is installed.
HOME = __path__[0]
