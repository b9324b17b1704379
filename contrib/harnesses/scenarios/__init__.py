"""One module for each thing that the trials show. Every `Scenario` class defined here is found and run."""
