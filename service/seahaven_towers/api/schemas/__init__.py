"""The marshmallow schemas. They check what comes in, and describe in the spec what goes out."""
