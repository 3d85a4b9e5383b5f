import sqlite3
from contextlib import closing

from wellread.core.users import OWNER
from wellread.sql.tables import Tables
from wellread.store import tables
from wellread.store.filters import Filters

FILES = {
    "products.csv": "Product,Unit Price,Supplier ID\n"
    "Trail Stove,40,S1\nRidge Tent,250,S2\nO'Brien Rope,75,S1\n",
    "suppliers.csv": "Supplier ID,Supplier,Country\nS1,Brenn Works,Sweden\nS2,Kestra,Czechia\n",
    "orders.csv": "Order,Product,Quantity\n"
    + "".join(f"A{n},{'Ridge Tent' if n % 3 else 'Trail Stove'},{n}\n" for n in range(1, 121)),
}
SCHOOL = """
CREATE TABLE pupil (id INTEGER PRIMARY KEY, FullName TEXT, grade INTEGER);
CREATE TABLE club (id INTEGER PRIMARY KEY, title TEXT);
CREATE TABLE member (pupil_id INTEGER REFERENCES pupil(id), club_id INTEGER REFERENCES club(id));
INSERT INTO pupil VALUES (1, 'Ada', 9), (2, 'Bo', 10), (3, 'Cy', 10);
INSERT INTO club VALUES (7, ' chess'), (8, 'Drama');
INSERT INTO member VALUES (1, 7), (2, 7), (2, 8);
"""


def database(path, script=SCHOOL):
    with closing(sqlite3.connect(path)) as made:
        made.executescript(script)
    return path


def tables_of(library, user=OWNER):
    with library._catalog.read() as db:
        return Tables(tables.visible(db, user, Filters()), library._catalog, library._settings)
