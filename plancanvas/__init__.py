"""Review a coding agent's plan in the browser. The Python modules are not a public interface."""

__version__ = "0.3.0"
# The folder that this installation stands in.
HOME = __path__[0]
