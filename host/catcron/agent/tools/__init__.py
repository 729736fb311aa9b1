"""The model's tools. To add one, add a file with a subclass of `catcron.agent.toolbox.Tool`."""
