# The technical wallets of the example rules.
wallets:
  - {id: Main, status: 16}
  - {id: Bricks-Checkout.com, status: 16}
  - {id: gift_card_waiting_to_be_claimed, status: 16}
  - {id: Referrals, status: 16}
  - {id: SoldeBooste, status: 16}
  - {id: CollecteDGFIP, status: 16}
