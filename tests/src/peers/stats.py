"""Reads the games.log in the argument with quakestats, and prints what it makes of each match."""

import sys
from pathlib import Path

from quakestats.core.q3parser.api import Q3ParserAPI
from quakestats.core.q3parser.parser import GameLogParserOsp
from quakestats.core.q3toql.api import Q3toQLAPI


class Parser(GameLogParserOsp):
    """quakestats has a class for each mod's clock, and none for OpenArena's. The rest is its own."""

    event_format = r"^ *(\d+:\d\d) (.+?):(.*)"

    def mktime(self, event_time):
        minutes, seconds = event_time.split(":")
        return (int(minutes) * 60 + int(seconds)) * 1000


for log in Q3ParserAPI().split_games(Path(sys.argv[1]).read_text("latin-1"), "osp"):
    for event in Q3toQLAPI().transform(Parser().parse(log)).ql_events:
        data = event.data
        if event.type == "MATCH_STARTED":
            print("start", data["MAP"], data["GAME_TYPE"], data["FRAG_LIMIT"], data["SERVER_TITLE"])
        elif event.type == "PLAYER_CONNECT":
            print("player", data["NAME"])
        elif event.type == "PLAYER_KILL":
            print("kill", data["MOD"])
        elif event.type == "MATCH_REPORT":
            print("end", data["EXIT_MSG"])
