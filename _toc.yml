format: jb-book
root: book/index
parts:
  - caption: Linear scaling
    numbered: 1
    chapters:
      - file: book/01-table-to-map
      - file: book/02-torgerson
      - file: book/03-power-method
      - file: book/04-cities
      - file: book/05-additive-constant
      - file: book/06-dogs-and-wolves
      - file: book/07-industries
  - caption: Reference
    chapters:
      - file: book/reference/bibliography
