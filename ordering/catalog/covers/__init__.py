"""Pictures of covers.

pictures     any picture -> a WebP that is safe to serve
storing      a book's cover in its two sizes, and their addresses
archives     a ZIP of covers, loaded in a worker
file_names   which book a file in a ZIP is named after
links        the image links of an imported file, fetched in a worker
downloading  one link's bytes, from public addresses only
problems     why a file or a link gave no cover
"""

from ordering.catalog.covers.pictures import prepare
from ordering.catalog.covers.problems import BadCover
from ordering.catalog.covers.storing import set_cover, url

__all__ = ["BadCover", "prepare", "set_cover", "url"]
