"""The word lists behind tokenising, in lower case. They follow UD English-EWT and the IAHLT treebanks."""

from itertools import product

_words = str.split

# Keep a following full stop.
ABBREVIATIONS = _words("""
    mr mrs ms messrs dr drs prof st mt ft jr sr gen gov sen sens rep reps rev lt col sgt capt cpl maj adm
    cmdr pvt pfc spc brig det supt pres hon atty inc corp co cos ltd bros dept univ assn ave blvd rd hwy jan feb
    apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri vs etc approx attn ext tel cf pp vol
    ala ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla tenn va vt wis wyo ph.d
""")
# Also plain words, so they keep it only before a number or a comma.
SOMETIMES_ABBREVIATED = _words("""
    no nos mar fig art sec ill mass miss wash ore pa la mo del ind mon wed sat sun
""")
# After an abbreviation, one of these with a capital starts a sentence.
SENTENCE_OPENERS = _words("""
    the he she it they we i you this that these there but however in his her if
""")

# Keep a following hyphen.
BOUND_PREFIXES = _words("""
    e x anti bi co counter cyber de eco ex extra hyper inter intra macro micro mid mini mis multi neo non
    over post pre pro pseudo quasi re semi sub super trans tri ultra un uni vice
""")
# Split from a number before them.
UNITS = _words("""
    am pm a.m p.m k m b bn mm cm km kg g mg ml lb lbs oz ft mph gb mb kb mw hr hrs min mins minutes hours
    day days week weeks month months yr yrs year years million billion
""")
# Split from the word before them, with their apostrophe.
CLITICS = _words("s m d ll re ve")
FUSED = _words("""
    can|not gon|na wan|na got|ta out|ta do|nt does|nt did|nt ca|nt wo|nt is|nt are|nt was|nt were|nt ai|nt
    has|nt have|nt had|nt would|nt could|nt should|nt i|m i|ve you|re you|ve they|re that|s what|s there|s
""")
EMOTICONS = _words(":) :( :-) :-( ;) ;-) :d :-d :p :-p :/ =) (: ^_^ <3")
URL_STARTS = _words("http: https: ftp: mailto: www.")

# Every run of Hebrew prefixes, piece by piece.
HEBREW_PREFIXES = [
    "|".join(filter(None, pieces))
    for pieces in product(
        ["", "ו"],
        ["", "ש", "כש", "מש", "לכש"],
        ["", "ה", "ב", "ל", "כ", "מ", "מ|ה", "כ|ה", "ב|כ", "ל|כ", "מ|כ", "כ|ב", "כ|ל", "מ|ב", "מ|ל"],
    )
    if any(pieces)
]
HEBREW_SUFFIXES = _words("ו י ה ך ם ן נו ני הו הם הן כם כן")
# May follow the last letter of an acronym: ח"כים.
ACRONYM_ENDINGS = _words("י ית ים ות יים יות ניק ניקים")
