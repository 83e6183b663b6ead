"""Problems whose rows are in Dask collections. Imported only when an argument is one."""

from cvframework.engine.dask.problems import count_table, internal_problem

__all__ = ["count_table", "internal_problem"]
