"""Wild Empires, by Glen Bailey: sectors, troops and invasions."""
