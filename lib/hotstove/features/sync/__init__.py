"""Exchanging lessons through PostgreSQL.

A machine writes only records of its own, each whole, and every machine gets the same result from the
same records. So sending twice, or in any order, changes nothing.
"""

NEEDS = ("memory",)
