"""Workbooks from other programs' writers. Each takes a path, and rows of cells by sheet."""


def xlsx(path, sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)


def xls(path, sheets):
    import xlwt

    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell)
    book.save(path)


def ods(path, sheets):
    import pandas as pd

    with pd.ExcelWriter(path, engine="odf") as book:
        for name, rows in sheets.items():
            pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                book, sheet_name=name, header=False, index=False
            )


WRITERS = {"xlsx": xlsx, "xls": xls, "ods": ods}
