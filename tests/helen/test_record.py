from helen.record import Record
from units.catalogue import HERE
from units.disk import Disk
from units.reading import Reading, now
from units.vitals import Vitals


def test_a_disk_that_claims_sixteen_exabytes_is_recorded(tmp_path):
    record = Record(tmp_path / "helen.db")
    record.chronicle.saw_vitals(HERE, Reading(Vitals((Disk("/mnt/bucket", 0, 2**64),)), now()))
    record.database.flush()
    assert [sample.value for sample in record.chronicle.free_bytes(HERE, "/mnt/bucket")] == [2**64]
