from django.test import TestCase
from members.events import MemberVisited
from members.visits import record_visit

from outbox import testing
from points.models import Balance


class PointsTest(TestCase):
    def test_a_visit_earns_ten_points(self):
        record_visit("A-1")
        self.assertEqual(testing.published(), [MemberVisited(card="A-1")])
        testing.deliver()
        self.assertEqual(Balance.objects.get().points, 10)
