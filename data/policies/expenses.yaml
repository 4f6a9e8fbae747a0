# An invented company's expense rules: amount caps, two versions, two offices and a restricted clause.
name: expenses
tools: [submit_expense]
version_by: spent_on

facts:
  spent_on: {type: date, description: the day the money was spent, zh: 消费日期}
  submitted_on: {type: date, description: the day the claim is submitted, zh: 提交日期, default: now}
  amount: {type: number, description: the amount in euros, zh: 金额（欧元）}
  category:
    description: the kind of expense
    zh: 费用类别
    options:
      meal: [meal, lunch, dinner, 餐费, 午餐, 晚餐]
      hotel: [hotel, lodging, 住宿, 酒店]
      taxi: [taxi, cab, 出租车, 打车]
      train: [train, rail, 火车, 高铁]
      gift: [gift, 礼品]
      fine: [parking fine, speeding fine, 罚款]
  alcohol:
    type: boolean
    description: the bill includes alcohol
    zh: 账单含酒水
    options: {true: [with wine, with beer, 含酒水], false: [no alcohol, 不含酒水, 没有酒水]}
  distance_km: {type: number, description: the distance in kilometres, zh: 路程（公里）}
  has_receipt:
    type: boolean
    description: a receipt is attached
    zh: 附有发票
    options: {true: [receipt attached, have the receipt, 有发票], false: [no receipt, lost the receipt, 没有发票]}
    curable: true
  manager_approved:
    type: boolean
    description: a manager has signed off
    zh: 经理同意
    options: {true: [manager signed off, manager approved, 经理同意], false: [manager said no, 经理不同意]}
    verified: true

clauses:
  - id: meals-2026
    title: Meals, 2026
    text: A meal without alcohol is covered up to 40 euros, if the claim is in order.
    valid_from: 2026-01-01
    valid_to: 2026-12-31
    rules:
      - when: {fact: category, is: meal}
        require:
          - {fact: amount, at_most: 40}
          - not: {fact: alcohol, is: true}
          - {clause: paperwork}

  - id: meals-2027
    title: Meals
    text: A meal without alcohol is covered up to 55 euros, if the claim is in order.
    valid_from: 2027-01-01
    rules:
      - when: {fact: category, is: meal}
        require:
          - {fact: amount, at_most: 55}
          - not: {fact: alcohol, is: true}
          - {clause: paperwork}

  - id: hotels
    title: Hotels
    text: A hotel bill is covered up to 150 euros, or up to 300 with a manager's sign-off, if the claim is in order.
    valid_from: 2026-01-01
    rules:
      - when: {fact: category, is: hotel}
        require:
          - any:
              - {fact: amount, at_most: 150}
              - [{fact: amount, at_most: 300}, {fact: manager_approved, is: true}]
          - {clause: paperwork}

  - id: transport
    title: Taxis and trains
    text: >-
      The Berlin office covers a taxi or train ride of at least 2 kilometres, up to 120 euros, if the claim is in
      order.
    valid_from: 2026-01-01
    scope: {office: berlin}
    rules:
      - when: {fact: category, in: [taxi, train]}
        require:
          - {fact: distance_km, at_least: 2}
          - {fact: amount, at_most: 120}
          - {clause: paperwork}

  - id: gifts
    title: Gifts
    text: A gift to a client is covered if the finance team finds it modest.
    valid_from: 2026-01-01
    rules:
      - when: {fact: category, is: gift}
        require: {clause: gift-ceiling}

  - id: gift-ceiling
    title: What counts as modest
    text: A gift of up to 35 euros is modest.
    access: [finance]
    defines: {fact: amount, at_most: 35}

  - id: fines
    title: Fines
    text: Fines are never covered.
    valid_from: 2026-01-01
    rules:
      - when: {fact: category, is: fine}
        require: false

  - id: paperwork
    title: A claim in order
    text: A claim is in order if it comes within 30 days of the expense, with a receipt for anything over 10 euros.
    defines:
      - {days_from: spent_on, to: submitted_on, at_most: 30}
      - any: [{fact: has_receipt, is: true}, {fact: amount, at_most: 10}]
