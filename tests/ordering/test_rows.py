from django.forms.models import model_to_dict

from ordering import rows
from ordering.legal.models import Version
from ordering.shop.models import Zone


def test_rows_are_written_and_read_as_the_orm_would(db):
    zones = [
        Zone(name="100% 'near' %s", countries="DE", standard_by_weight=[[1000, 790]]),
        Zone(name="Far", countries="JP", standard_price=990),
    ]
    rows.insert(zones)

    expected = [model_to_dict(zone) for zone in zones]
    assert [model_to_dict(zone) for zone in Zone.objects.order_by("id")] == expected
    assert [model_to_dict(zone) for zone in rows.select(Zone, "ORDER BY id")] == expected
    assert rows.select(Zone, "WHERE name = %s", zones[0].name) == zones[:1]


def test_an_inserted_row_is_updated_by_its_next_save(db):
    rows.insert([zone := Zone(name="Near", countries="DE")])
    zone.countries = "FR"
    zone.save()

    assert Zone.objects.get().countries == "FR"


def test_a_deferred_column_is_read_when_it_is_asked_for(db):
    Version.publish(1, {"terms": {"en": "Be kind."}}, [])

    [version] = rows.select(Version, "", defer=("texts",))

    assert version.get_deferred_fields() == {"texts"}
    assert version.texts == {"terms": {"en": "Be kind."}}
