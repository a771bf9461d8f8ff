"""How a competition and its server are: slow, hung, short of disk, or well."""
