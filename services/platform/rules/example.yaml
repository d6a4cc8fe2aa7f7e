# Amounts are whole numbers of minor units: francs for XAF and XOF, cents for EUR.
# 100 basis points are 1%.
timeZone: Africa/Douala

currencies:
  XAF:
    payments:
      P2P:
        min: 100
        fee:
          - {upTo: 5000, fixed: 50}
          - {basisPoints: 100, cap: 2500}
      CASH_IN:
        min: 500
        max: 2000000
        commission:
          - {upTo: 10000, fixed: 25}
          - {basisPoints: 30, cap: 2000}
        organizationBasisPoints: 2000
      CASH_OUT:
        min: 500
        max: 1000000
        fee:
          - {upTo: 5000, fixed: 100}
          - {basisPoints: 200, cap: 4000}
        commission:
          - {upTo: 5000, fixed: 35}
          - {basisPoints: 70, cap: 1400}
        organizationBasisPoints: 2000
    tiers:
      basic: {daily: 100000, monthly: 200000, balance: 200000}
      standard: {daily: 500000, monthly: 5000000, balance: 2000000}
      premium: {daily: 2000000, monthly: 10000000, balance: 10000000}
    agents: {dailyCashIn: 10000000, dailyCashOut: 10000000, float: 20000000}

  XOF:
    payments:
      P2P:
        min: 100
        fee:
          - {basisPoints: 100, cap: 5000}
      CASH_IN:
        min: 500
        max: 2000000
        commission:
          - {basisPoints: 25, cap: 2500}
        organizationBasisPoints: 1500
      CASH_OUT:
        min: 500
        max: 1500000
        fee:
          - {basisPoints: 100, cap: 5000}
        commission:
          - {basisPoints: 40, cap: 2000}
        organizationBasisPoints: 1500

  EUR:
    tiers:
      basic: {daily: 15000, monthly: 15000, balance: 15000}

restrictions:
  - type: P2P
    tier: basic
    crossBorder: true
    reason: Have your identity verified before paying someone in another country.

risk:
  clientVelocity: {max: 30, window: 10m}
  agentVelocity: {max: 200, window: 10m}
  splitDeposits: {max: 3, window: 1h}
  roundTripWindow: 10m
  lookups: {max: 60, window: 10m}

businessRules:
  technicalWallets:
    main: {lemonwayId: Main}
    checkout: {lemonwayId: Bricks-Checkout.com, unordered: true}
    giftCards: {lemonwayId: gift_card_waiting_to_be_claimed}
    referrals: {lemonwayId: Referrals, unordered: true}
    boostedBalance: {lemonwayId: SoldeBooste, unordered: true}
    tax: {lemonwayId: CollecteDGFIP}
