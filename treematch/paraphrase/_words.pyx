"""Holds the enumerations of _words.pxd, so that tests can compare them with the parser's."""
