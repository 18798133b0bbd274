versions:
  "@mlr_version@":
    folder: all
