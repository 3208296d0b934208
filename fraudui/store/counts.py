import numpy as np

from fraudui.store import bulk


def add_to_imports(origin: np.ndarray, **counted: np.ndarray) -> None:
    """`origin` is each record's import. Each named count of that import gains the records that its mask marks."""
    imports, index = np.unique(origin, return_inverse=True)
    if not len(imports):
        return
    # In order, since the sequencer and several shards may count for the same imports at once.
    bulk.fetch("SELECT 1 FROM store_import WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE", [imports])
    bulk.execute(
        f"""UPDATE store_import i SET {", ".join(f"{name} = i.{name} + more.{name}" for name in counted)}
            FROM unnest(%s{", %s" * len(counted)}) AS more(id, {", ".join(counted)}) WHERE i.id = more.id""",
        [imports, *(np.bincount(index[mask], minlength=len(imports)) for mask in counted.values())],
    )
