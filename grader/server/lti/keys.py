"""The tool's own RSA key. Servers share it in the database, encrypted with the course's secret."""

import secrets
import time
from collections.abc import Mapping
from typing import Any

import jwt
import sqlalchemy as sql
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from grader.course.submissions.entries import short_digest
from grader.platforms.served.database import SCHEMA, Database, text_column
from grader.server import Json

_KEYS = sql.Table("grader_lti_keys", SCHEMA, text_column("secret", key=True), text_column("pem"))
_CLOCK_LEAD = 30  # seconds: a platform refuses a message from what is to it the future
_LIFE = 300


class ToolKey:
    def __init__(self, database: Database, secret: str) -> None:
        key = serialization.load_pem_private_key(_stored(database, secret), secret.encode())
        assert isinstance(key, rsa.RSAPrivateKey)
        self._public = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
        self._key = jwt.PyJWK(RSAAlgorithm.to_jwk(key, as_dict=True), "RS256")
        self.public_pem = key.public_key().public_bytes(
            serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.id = short_digest(self.public_pem.decode())

    def key_set(self) -> Json:
        about = {"kid": self.id, "alg": "RS256", "use": "sig"}
        return {"keys": [{name: self._public[name] for name in ("kty", "n", "e")} | about]}

    def sign(self, claims: Mapping[str, Any]) -> str:
        issued = int(time.time()) - _CLOCK_LEAD
        fresh = {"iat": issued, "exp": issued + _LIFE, "jti": secrets.token_hex(16)}
        return jwt.encode({**claims, **fresh}, self._key, "RS256", {"kid": self.id})


def _stored(database: Database, secret: str) -> bytes:
    """If two servers make a key at once, both use the one that is stored first."""
    query = sql.select(_KEYS.c.pem).where(_KEYS.c.secret == short_digest(secret))
    with database.transaction() as connection:
        if pem := connection.scalar(query):
            return str(pem).encode()
    made = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(secret.encode()),
    )
    insert = database.insert(_KEYS).values(secret=short_digest(secret), pem=made.decode())
    with database.transaction() as connection:
        connection.execute(insert.on_conflict_do_nothing())
        return str(connection.scalar(query)).encode()
