"""Running notebooks and exporting their claims. Knows no paper.

`runner` makes a report, `latex` and `site` turn it into files, and `export_folder` writes those.
`sheets` typesets the page that `binseq derive` prints.
"""
