import dask
import pytest
from distributed import LocalCluster

PATIENCE = {
    "distributed.deploy.lost-worker-timeout": "10m",  # or a worker killed twice may not come back
    "distributed.scheduler.no-workers-timeout": "60s",  # fail, not hang, if none does
}


@pytest.fixture(scope="session")
def cluster():
    """Two worker processes on loopback, with no dashboard."""
    with (
        dask.config.set(PATIENCE),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # where it answers health checks
        ) as started,
    ):
        yield started
