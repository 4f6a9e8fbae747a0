# A shop's support desk, for the tools of τ-bench's retail domain.
version: 2
name: retail
combine: all
tools:
  - cancel_pending_order
  - modify_pending_order_address
  - modify_pending_order_items
  - modify_pending_order_payment
  - modify_user_address
  - exchange_delivered_order_items
  - return_delivered_order_items

facts:
  status: {compute: records.order_id.status, description: the order's status}
  customer:
    description: the customer who was identified first
    compute: >-
      calls.filter(c, c.tool.startsWith('find_user_id'))[0].tool == 'find_user_id_by_email'
      ? results.find_user_id_by_email[0] : results.find_user_id_by_name_zip[0]
  is_identified:
    type: boolean
    description: the customer has been identified
    compute: calls.exists(c, c.tool.startsWith('find_user_id'))
  is_own:
    type: boolean
    description: it belongs to that customer
    compute: "facts.customer == (has(args.user_id) ? args.user_id : records.order_id.user_id)"
  items_are_in_order:
    type: boolean
    description: the order holds each item as often as it is named
    compute: >-
      args.item_ids.all(id,
        size(args.item_ids.filter(other, other == id)) <= size(records.order_id.items.filter(i, i.item_id == id)))
  swaps_pair_up:
    type: boolean
    description: each item has one replacement
    compute: size(args.item_ids) == size(args.new_item_ids)
  keeps_an_item:  # CEL has no range, so the places are written out
    type: boolean
    description: an item would be swapped for itself
    compute: >-
      size(args.item_ids) == size(args.new_item_ids) && [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].exists(n,
        n < size(args.item_ids) && args.item_ids[n] == args.new_item_ids[n])
  replacements_in_stock:
    type: boolean
    description: every replacement is in stock
    compute: records.new_item_ids.all(item, item.available)
  keeps_products:
    type: boolean
    description: every replacement is a variant of a product that is given up
    compute: >-
      args.new_item_ids.all(new, records.order_id.items.exists(old, old.item_id in args.item_ids
        && new in results.get_product_details.filter(p, p.product_id == old.product_id)[0].variants))
  is_first_method:
    type: boolean
    description: it is the payment method that paid for the order
    compute: args.payment_method_id == records.order_id.payment_history[0].payment_method_id
  is_gift_card:
    type: boolean
    description: the payment method is a gift card
    compute: args.payment_method_id.startsWith('gift_card')
  balance_after_swap:
    type: number
    description: the gift card's balance after the swap
    compute: >-
      records.payment_method_id.balance - sum(records.new_item_ids.map(item, item.price))
      + sum(args.item_ids.map(id, records.order_id.items.filter(i, i.item_id == id)[0].price))
  balance_after_paying:
    type: number
    description: the gift card's balance after paying for the order
    compute: records.payment_method_id.balance - sum(records.order_id.items.map(item, item.price))

clauses:
  - id: own-account
    text: We act only for a customer whom we have identified, and only on what is theirs.
    rules:
      - require: [{fact: is_identified, is: true}, {fact: is_own, is: true}]
  - id: still-pending
    tools: [cancel_pending_order, modify_pending_order_address, modify_pending_order_items, modify_pending_order_payment]
    text: Changing or cancelling is for orders that are waiting to ship, and whose items were never changed.
    rules:
      - require: {fact: status, is: pending}
  - id: after-delivery
    tools: [exchange_delivered_order_items, return_delivered_order_items]
    text: An order gets one return or exchange, once it has arrived.
    rules:
      - require: {fact: status, is: delivered}
  - id: items-of-the-order
    tools: [exchange_delivered_order_items, modify_pending_order_items, return_delivered_order_items]
    text: Only what was bought in an order can leave it.
    rules:
      - require: {fact: items_are_in_order, is: true}
  - id: like-for-like
    tools: [exchange_delivered_order_items, modify_pending_order_items]
    text: A swap gives another variant of the product, and one that we have in stock.
    rules:
      - require:
          - {fact: swaps_pair_up, is: true}
          - {fact: keeps_an_item, is: false}
          - {fact: keeps_products, is: true}
          - {fact: replacements_in_stock, is: true}
  - id: swap-is-covered
    tools: [exchange_delivered_order_items, modify_pending_order_items]
    text: A gift card cannot be overdrawn by a swap.
    rules:
      - when: {fact: is_gift_card, is: true}
        require: {fact: balance_after_swap, at_least: 0}
  - id: new-payment
    tools: [modify_pending_order_payment]
    text: A new way to pay is not the old one, and a gift card has to pay for everything.
    rules:
      - require: {fact: is_first_method, is: false}
      - when: {fact: is_gift_card, is: true}
        require: {fact: balance_after_paying, at_least: 0}
  - id: refund-route
    tools: [return_delivered_order_items]
    text: Money goes back the way it came, or onto a gift card.
    customer_text: We can refund the way you paid, or to one of your gift cards.
    rules:
      - require: {any: [{fact: is_first_method, is: true}, {fact: is_gift_card, is: true}]}
