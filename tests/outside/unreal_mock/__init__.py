"""A stand-in for the Unreal editor, which cannot run in these tests."""
