from gotchalab.scene import Box, Disc, Line, Text
from gotchalab.scene.layout import align, below, beside, extent, grid, row

CARD = Box("card", 100, 50, 200, 60)
DOT = Disc("dot", -7, 300, 5)


def test_beside_and_below_leave_the_gap_and_line_up():
    assert extent(beside(DOT, CARD, 10)) == (310, 75, 320, 85)
    assert extent(beside(DOT, CARD, 10, "bottom")) == (310, 100, 320, 110)
    assert extent(below(DOT, CARD, 10)) == (100, 120, 110, 130)
    assert extent(below(DOT, CARD, 10, "end")) == (290, 120, 300, 130)


def test_an_inset_counts_from_the_named_edges_only():
    assert extent(align(DOT, CARD, "start", inset=4)) == (104, 75, 114, 85)
    assert extent(align(DOT, CARD, "end", "bottom", inset=4)) == (286, 96, 296, 106)


def test_a_text_is_placed_by_its_anchor_so_that_any_font_lines_up():
    (text,) = align(Text("label", 0, 0, "words"), CARD)
    assert (text.anchor, round(text.x, 6), text.y) == ("middle", 200, 80)


def test_a_group_moves_as_one_piece():
    box, line = below([Box("box", 0, 0, 10, 10), Line("line", ((5, 5), (30, 20)))], CARD, 0)
    assert (box[1:3], line.points) == ((100, 110), ((105, 115), (130, 130)))


def test_a_row_packs_and_a_grid_has_equal_cells():
    boxes = [Box("a", 1, 2, 10, 10), Box("b", 0, 0, 30, 20), Box("c", 0, 0, 10, 10)]
    assert [box[1:3] for box in row(boxes, 5, "top")] == [(1, 2), (16, 2), (51, 2)]
    assert [box[1:3] for box in grid(boxes, 2, 5)] == [(1, 2), (36, 2), (1, 27)]
    assert row([]) == grid([], 2) == []
