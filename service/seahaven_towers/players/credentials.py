"""Tokens and application keys. Only their hashes are stored."""

import hashlib
import re
import secrets

TOKEN_PREFIX = "seahaven_token_"
KEY_PREFIX = "seahaven_key_"
PLAYER_HEADER = "Seahaven-Player"
EXTERNAL_ID = re.compile(r"[!-~]{1,255}")


def new_secret(prefix: str) -> str:
    return prefix + secrets.token_hex(20)


def hash_of(secret: str) -> bytes:
    # 160 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()
