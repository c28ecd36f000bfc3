class OperatorError(Exception):
    """Something that whoever runs the server has to mend. The text is one line that says how."""
