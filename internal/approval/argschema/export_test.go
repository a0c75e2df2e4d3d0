package argschema

var (
	Upgrade = upgrade
	Respell = respell
)
