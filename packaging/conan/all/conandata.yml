sources:
  "@mlr_version@":
    url: "@URL@"
    sha256: "@sha256@"
