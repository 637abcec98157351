"""Runs of symbols that are one token in any language."""

EMOTICONS = (":)", ":(", ":-)", ":-(", ";)", ";-)", ":d", ":-d", ":p", ":-p", ":/", "=)", "(:", "^_^", "<3")
URL_STARTS = ("http:", "https:", "ftp:", "mailto:", "www.")
