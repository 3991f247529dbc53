"""A real cluster of two executor processes, on the loopback address."""

import importlib.util
import os
import shutil
import sys

import pytest


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    java = shutil.which("java") or os.environ.get("JAVA_HOME")
    if not (java and importlib.util.find_spec("pyspark")):
        pytest.skip("Spark needs PySpark and Java.")
    from pyspark.find_spark_home import _find_spark_home
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.warehouse.dir": str(folder),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("SPARK_HOME", _find_spark_home())
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def rank(spark, monkeypatch):
    """`hotterms.spark.rank`, cutting small data as finely as it would large."""
    import hotterms.spark
    from hotterms.spark import jobs

    monkeypatch.setattr(jobs, "TASK_ROWS", 100)
    monkeypatch.setattr(jobs, "PIECE_BYTES", 20_000)
    monkeypatch.setattr(jobs, "FAN_IN", 2)
    yield hotterms.spark.rank
    assert spark._jsparkSession.sharedState().cacheManager().isEmpty()
