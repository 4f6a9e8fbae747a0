# An airline's support desk, for the tools of τ-bench's airline domain.
version: 2
name: airline
combine: all
tools:
  - book_reservation
  - cancel_reservation
  - send_certificate
  - update_reservation_baggages
  - update_reservation_flights
  - update_reservation_passengers

facts:
  # No tool gives this, so it rests on the traveller's word.
  cause:
    description: why the trip is called off
    options:
      health: [sick, ill, unwell, illness, medical, injury, hospital]
      weather: [storm, hurricane, snow]
      airline: [airline cancelled, airline canceled, flight was cancelled, flight was canceled]
      own_choice: [change of plan, change of plans, change in plans, plans have changed, personal reasons, by mistake]

  booked_cabin: {compute: records.reservation_id.cabin, description: the cabin that is booked}
  is_insured: {type: boolean, compute: records.reservation_id.insurance == 'yes', description: the trip is insured}
  minutes_since_booking:
    type: number
    description: the minutes since the booking
    compute: (now - timestamp(records.reservation_id.created_at)).getMinutes()
  has_begun:
    type: boolean
    description: a flight of the trip is in the past
    compute: records.reservation_id.flights.exists(f, timestamp(f.date) + duration('24h') <= now)
  changes_flights:
    type: boolean
    description: the flights would change
    compute: >-
      args.flights.map(f, [f.flight_number, f.date]) != records.reservation_id.flights.map(f, [f.flight_number, f.date])
  leaves_route:
    type: boolean
    description: the searches show that the trip would start or end somewhere else
    compute: >-
      has(results.search_direct_flight) && results.search_direct_flight.exists(found, found.exists(f,
        f.flight_number == args.flights[0].flight_number && f.origin != records.reservation_id.flights[0].origin
        || f.flight_number == args.flights[size(args.flights) - 1].flight_number
        && f.destination != records.reservation_id.flights[size(records.reservation_id.flights) - 1].destination))
      || has(results.search_onestop_flight) && results.search_onestop_flight.exists(found, found.exists(legs, legs.exists(f,
        f.flight_number == args.flights[0].flight_number && f.origin != records.reservation_id.flights[0].origin
        || f.flight_number == args.flights[size(args.flights) - 1].flight_number
        && f.destination != records.reservation_id.flights[size(records.reservation_id.flights) - 1].destination)))
  pays_by_certificate:
    type: boolean
    description: a travel certificate would pay
    compute: args.payment_id.startsWith('certificate')
  bags_added:
    type: number
    description: the bags that are added
    compute: args.total_baggages - records.reservation_id.total_baggages
  travellers_added:
    type: number
    description: the travellers that are added
    compute: size(args.passengers) - size(records.reservation_id.passengers)

  travellers: {type: number, compute: size(args.passengers), description: the number of travellers}
  certificates:
    type: number
    description: the travel certificates that pay
    compute: size(args.payment_methods.filter(p, p.payment_id.startsWith('certificate')))
  credit_cards:
    type: number
    description: the credit cards that pay
    compute: size(args.payment_methods.filter(p, p.payment_id.startsWith('credit_card')))
  gift_cards:
    type: number
    description: the gift cards that pay
    compute: size(args.payment_methods.filter(p, p.payment_id.startsWith('gift_card')))
  pays_from_profile:
    type: boolean
    description: every way to pay is in the profile
    compute: args.payment_methods.all(p, p.payment_id in records.user_id.payment_methods)

  tier:
    description: the membership tier
    compute: >-
      has(args.user_id) ? records.user_id.membership
      : results.get_user_details.filter(u, args.reservation_id in u.reservations)[0].membership
  bags_mischarged:
    type: number
    description: the bags that are charged for, less those that should be
    compute: >-
      [has(args.cabin) ? args : records.reservation_id].map(trip, args.nonfree_baggages - max(0, args.total_baggages
        - size(trip.passengers) * {
            'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
            'silver': {'basic_economy': 1, 'economy': 2, 'business': 3},
            'gold': {'basic_economy': 2, 'economy': 3, 'business': 3}
          }[facts.tier][trip.cabin]))[0]

  may_be_compensated:
    type: boolean
    description: the traveller has status, insurance or a business seat
    compute: >-
      facts.tier != 'regular' || results.get_reservation_details.exists(r, r.insurance == 'yes' || r.cabin == 'business')
  fits_cancellation:
    type: boolean
    description: the amount is 100 for each traveller
    compute: results.get_reservation_details.exists(r, args.amount == 100 * size(r.passengers))
  fits_delay:
    type: boolean
    description: the amount is 50 for each traveller of a trip that was changed or cancelled
    compute: >-
      results.get_reservation_details.exists(r, args.amount == 50 * size(r.passengers) && calls.exists(c,
        c.tool in ['cancel_reservation', 'update_reservation_flights'] && c.args.reservation_id == r.reservation_id))

clauses:
  - id: booking-limits
    tools: [book_reservation]
    text: A booking takes up to five people. It is paid from the profile, by up to one certificate, one card and three gift cards.
    rules:
      - require:
          - {fact: travellers, at_most: 5}
          - {fact: certificates, at_most: 1}
          - {fact: credit_cards, at_most: 1}
          - {fact: gift_cards, at_most: 3}
          - {fact: pays_from_profile, is: true}
  - id: bag-fees
    tools: [book_reservation, update_reservation_baggages]
    text: Bags past the allowance for the tier and cabin are charged for, and no others.
    rules:
      - require: {fact: bags_mischarged, is: 0}
  - id: bags-stay
    tools: [update_reservation_baggages]
    text: The count of bags only goes up.
    rules:
      - require: {fact: bags_added, at_least: 0}
  - id: same-party
    tools: [update_reservation_passengers]
    text: Names can change, but the size of the party is fixed.
    rules:
      - require: {fact: travellers_added, is: 0}
  - id: basic-fare
    tools: [update_reservation_flights]
    text: A basic economy ticket stays on its flights, though its cabin can change.
    customer_text: A basic economy ticket is tied to its flights. You can still change the cabin.
    rules:
      - when: {fact: changes_flights, is: true}
        require: {not: {fact: booked_cabin, is: basic_economy}}
  - id: same-route
    tools: [update_reservation_flights]
    text: New flights take the trip between the same airports.
    rules:
      - when: {fact: changes_flights, is: true}
        require: {fact: leaves_route, is: false}
  - id: change-payment
    tools: [update_reservation_flights]
    text: New flights are settled by credit card or gift card.
    rules:
      - when: {fact: changes_flights, is: true}
        require: {fact: pays_by_certificate, is: false}
  - id: trip-under-way
    tools: [cancel_reservation]
    text: Once a trip has begun, cancelling it is for our staff.
    rules:
      - require: {fact: has_begun, is: false}
        otherwise: handoff
  - id: grounds-to-cancel
    tools: [cancel_reservation]
    text: Cancelling takes a booking from the last day, a business seat, a flight that we dropped, or an insured illness or storm.
    rules:
      - when: {fact: has_begun, is: false}
        require:
          any:
            - {fact: minutes_since_booking, at_most: 1440}
            - {fact: booked_cabin, is: business}
            - {fact: cause, is: airline}
            - [{fact: is_insured, is: true}, {fact: cause, in: [health, weather]}]
  - id: goodwill
    tools: [send_certificate]
    text: >-
      Goodwill is for travellers with status, insurance or a business seat. It is 100 a head for a dropped flight, and
      50 a head for a delay that made them change or cancel.
    rules:
      - require:
          - {fact: may_be_compensated, is: true}
          - any: [{fact: fits_cancellation, is: true}, {fact: fits_delay, is: true}]
