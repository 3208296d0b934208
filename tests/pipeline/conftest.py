import pytest


@pytest.fixture(autouse=True)
def committed(transactional_db):
    """The pipeline's steps run on connections of their own, which see only what is committed."""
