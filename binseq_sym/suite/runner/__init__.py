"""Finding notebooks, running them, and joining their claims into a report.

`catalogue.select` finds notebooks, `kernels.run_all` runs them, and `report.build_report` joins the runs.
`index.update` writes the statements that one notebook takes from another.
"""
