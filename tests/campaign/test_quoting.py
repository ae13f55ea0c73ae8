import pytest

from game.campaign.messages import split_order_lines, strip_decoration


def list_orders(message):
    return [order for line in split_order_lines(message) if (order := strip_decoration(line))]


@pytest.mark.parametrize(
    "quotation",
    [
        "> scuttle Sphinx",
        ">scuttle Sphinx",
        " \u200b> > scuttle Sphinx",
        "> Sphinx holds; scuttle Sphinx",
        "- > scuttle Sphinx",
        "1. > scuttle Sphinx",
        "&gt; scuttle Sphinx",
        "| scuttle Sphinx",
        "On Monday you wrote:\n> scuttle Sphinx",
        "Am Montag schrieb Eva:\n\n> scuttle Sphinx",
        "> hello\n>>> scuttle Sphinx",
        '[quote="Eva"]\n[quote]Sphinx holds[/quote]\nscuttle Sphinx\n[/quote]',
    ],
)
def test_a_quotation_holds_no_orders(quotation):
    message = f"Beryl to Cross\n{quotation}\n-> pay upkeep"
    assert list_orders(message) == ["Beryl to Cross", "pay upkeep"]
    assert split_order_lines("\n".join(split_order_lines(message))) == split_order_lines(message)


@pytest.mark.parametrize(
    "header",
    ["-----Original Message-----", "From: Eva\nSent: Monday", "On Monday Eva wrote:", ">>> you asked"],
)
def test_an_unmarked_earlier_message_holds_no_orders(header):
    lines = split_order_lines(f"Beryl to Cross\n{header}\nscuttle Sphinx")
    assert list_orders("\n".join([*lines, "pay upkeep"])) == ["Beryl to Cross", "pay upkeep"]
