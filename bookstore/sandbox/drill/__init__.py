"""The fault drill: buyers order while the shop's processes are harmed, and then an audit."""
